import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import genesuite
from genesuite.finder import assembly
from genesuite.hmm import jit, kernels

PROGRAM = """
import numpy as np
from genesuite import hmm
graph = hmm.Graph.of([(0, 0)], [1], [1])
print(hmm.viterbi(graph, np.array([[-2.0]]), np.zeros(3, dtype=int)).log_score)
print(hmm.kernels.best_scores.jitted.stats.cache_path)
"""


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    """Files stand where the cache folders would go, which stops root too."""
    copy = tmp_path / "genesuite"
    shutil.copytree(
        Path(genesuite.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__", "*.so")
    )
    (copy / "hmm" / "__pycache__").touch()
    (tmp_path / "home").touch()
    environment = {k: v for k, v in os.environ.items() if "CACHE" not in k}
    environment |= {"HOME": str(tmp_path / "home"), "PYTHONPATH": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, capture_output=True
    )
    assert (done.stdout.split(), done.stderr) == ([b"-6.0", b"None"], b"")


def test_kernels_have_one_signature_and_release_the_gil():
    for kernel in kernels.forward, kernels.backward, kernels.best_scores, kernels.trace_back:
        assert len(kernel.jitted.signatures) == 1
        assert kernel.jitted.targetoptions["nogil"]


def test_an_array_of_another_type_or_layout_is_refused():
    source, path = np.zeros(1, dtype=np.uint32), np.zeros(2, dtype=np.uint16)
    for back in np.zeros((2, 2)), np.zeros(4, dtype=np.uint16), np.zeros((2, 2), np.uint16, "F"):
        with pytest.raises(TypeError, match="argument 1 of trace_back"):
            kernels.trace_back(source, back, 0, path)


def test_code_that_was_built_from_other_source_or_constants_is_not_found(tmp_path, monkeypatch):
    def symbol(name, body, **constants):
        path = tmp_path / f"{name}.py"
        path.write_text(source := f"def f(x):\n    return {body}\n")
        exec(compile(source, path, "exec"), scope := {"assembly": assembly, **constants})
        return jit.Kernel(scope["f"], "i8(i8)").symbol

    assert symbol("a", "x + K", K=1) == symbol("moved", "x + K", K=1, unused=2)
    assert symbol("a", "x + K", K=1) != symbol("b", "x - K", K=1)
    assert symbol("a", "x + K", K=1) != symbol("a", "x + K", K=2)
    long = np.arange(5000)
    assert symbol("c", "K[x]", K=long) != symbol("c", "K[x]", K=long * (long != 2500))
    before = symbol("d", "sum([assembly.MARGIN for _ in range(x)])")
    monkeypatch.setattr(assembly, "MARGIN", 1)
    assert symbol("d", "sum([assembly.MARGIN for _ in range(x)])") != before


def test_a_kernel_calls_plain_functions_and_is_stale_when_they_change(tmp_path):
    def built(step):
        path = tmp_path / "calling.py"
        source = "def g(x):\n    return x + STEP\ndef f(x):\n    return g(g(x))\n"
        path.write_text(source)
        exec(compile(source, path, "exec"), scope := {"STEP": step, "__name__": "calling"})
        return jit.Kernel(scope["f"], "i8(i8)")

    assert built(3).njit(cache=False)(1) == 7
    assert built(3).symbol != built(4).symbol


TWO_NEW_KERNELS = """
import argparse, sys
from genesuite.cli.running import map_in_order, run_command
from genesuite.hmm.jit import kernel

@kernel("i8(i8)")
def doubled(x):
    return 2 * x

@kernel("i8(i8)")
def negated(x):
    return -x

def run(args):
    in_workers = map_in_order(lambda x: doubled(x), range(4), args, "number")
    return str([negated(x) for x in in_workers])

parser = argparse.ArgumentParser(prog="tool")
parser.set_defaults(threads=2, quiet=False, work="__main__")
sys.exit(run_command(parser, []))
"""


def test_a_run_that_compiles_says_so_once_and_one_that_finds_the_cache_does_not(tmp_path):
    (script := tmp_path / "tool.py").write_text(TWO_NEW_KERNELS)
    environment = os.environ | {"PYTHONWARNINGS": "", "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    environment["PYTHONPATH"] = str(Path(genesuite.__file__).parent.parent)
    first, second = (
        subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
        for _ in range(2)
    )
    warning, summary = first.stderr.splitlines()
    assert warning.startswith("tool: warning: this run has to compile its kernels")
    assert "NUMBA_CACHE_DIR" in warning
    assert second.stderr.splitlines() == [summary] == ["[0, -2, -4, -6]"]
