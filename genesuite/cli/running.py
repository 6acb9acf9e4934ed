"""What every command does around its work: messages, exit codes, progress and threads."""

import argparse
import atexit
import contextlib
import gc
import importlib
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import TypeVar

from genesuite.errors import CompileWarning, InputError, InputWarning, UsageError, printable

Item = TypeVar("Item")
Result = TypeVar("Result")

COLLECTOR_THRESHOLDS = 2_000_000, 50, 100  # rarely: a run makes many records, and few cycles
# Once it has freed so large a block, glibc keeps smaller ones for reuse. Fresh memory is slow.
REUSED_BYTES = 30 << 20
SIGNALLED = 128  # plus a signal's number: the exit status that shells give when it ends a program


def run_command(parser: argparse.ArgumentParser, argv: Sequence[str] | None) -> int:
    """Parse, then import the module that the parser names as `work`, and call its `run`.

    `run` returns the summary for standard error. Importing it late keeps --help and --version
    quick, and lets numpy see OPENBLAS_NUM_THREADS.
    """
    args = parser.parse_args(argv)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(*COLLECTOR_THRESHOLDS)
    atexit.register(gc.freeze)  # or Python would search them all once more as it exits
    bytes(REUSED_BYTES)
    # A scheduler's kill or a closed terminal then unwinds like Ctrl-C, removing unfinished files.
    before = {
        number: signal.signal(number, lambda number, _: sys.exit(SIGNALLED + number))
        for number in (signal.SIGTERM, signal.SIGHUP)
        if signal.getsignal(number) != signal.SIG_IGN  # as nohup leaves it
    }
    # Where standard error is closed, print would put messages among the results.
    sys.stderr = sys.stderr or io.StringIO()

    def say(kind: str, message: object) -> None:
        print(f"{parser.prog}: {kind}: {printable(str(message))}", file=sys.stderr)

    shown: set[type[Warning]] = set()
    args.warnings = []  # for the report

    def show_warning(message: object, category: type[Warning], *_: object, **__: object) -> None:
        # Each kernel that compiles says so, in each worker.
        if category is not CompileWarning or category not in shown:
            say("warning", message)
        if category is InputWarning:
            args.warnings.append(str(message))
        shown.add(category)

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", InputWarning)
            warnings.showwarning = show_warning
            summary = importlib.import_module(args.work).run(args)
        if not args.quiet:
            print(summary, file=sys.stderr)
    except (InputError, UsageError) as error:
        say("error", error)
        return 2 if isinstance(error, UsageError) else 1
    except MemoryError:
        say("error", "out of memory; allow more, or split the input")
        return 1
    except BrokenPipeError:
        return SIGNALLED + signal.SIGPIPE
    except OSError as error:
        say("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except KeyboardInterrupt:
        return SIGNALLED + signal.SIGINT
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return 0


def map_in_order(
    function: Callable[[Item], Result], items: Sequence[Item], args: argparse.Namespace, unit: str
) -> list[Result]:
    """Apply a function on --threads cores, with a progress bar if a terminal is watching.

    Workers are forked processes. The function may be a closure, but its results must pickle,
    and whatever else it changes is lost.
    """
    if (count := min(args.threads, len(items))) > 1:
        from genesuite.cli.workers import forked_map

        results = forked_map(function, items, count)
    else:
        results = (function(item) for item in items)
    with contextlib.closing(results):
        if args.quiet or not sys.stderr.isatty():
            return list(results)
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # its thread would make forking unsafe
        return list(tqdm(results, total=len(items), unit=unit, delay=1, leave=False, miniters=1))
