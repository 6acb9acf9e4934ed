"""Compare each wrapper's form with its command line. ./run calls this with Galaxy's Python."""

import argparse
import importlib
import re
import sys

from galaxy.tool_util.loader import load_tool

MODULES = {"genesuite": "main"}
EMPTY = None, "", "auto"


def actions_of(command):
    program, name = re.search(r"^\s*(genesuite|[a-z]+-[a-z]+) ([a-z-]*)", command, re.M).groups()
    module = MODULES.get(program, program.replace("-", "_"))
    parser = importlib.import_module(f"genesuite.cli.{module}").build_parser()
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            parser = action.choices[name]
    return {option: action for action in parser._actions for option in action.option_strings}


def form_default(param):
    if param.get("type") == "boolean":
        return str(param.get("checked") == "true")
    if param.get("type") == "select":
        options = param.findall("option")
        return next((o for o in options if o.get("selected")), options[0]).get("value")
    return param.get("value")


def command_default(action):
    """An option that only one method takes is None until then; its help states the value."""
    if action.default is not None:
        return str(action.default)
    if stated := re.search(r"default: ([\w.-]+)", action.help or ""):
        return stated[1]
    return "False" if action.nargs == 0 else "default" if action.dest == "method" else None


def differences(path):
    root = load_tool(path).getroot()
    command = root.findtext("command")
    actions = actions_of(command)
    for option in set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", command)) - {"--create"}:
        if option not in actions:
            yield f"the command has no {option}"
    for param in root.findall("inputs//param[@argument]"):
        option = param.get("argument")
        if option not in actions:
            yield f"the command has no {option}"
            continue
        action, shown = actions[option], form_default(param)
        if shown != command_default(action) and not (shown in EMPTY and not action.default):
            yield f"{option} is {shown} in the form and {command_default(action)} in the command"
        offered = {o.get("value") for o in param.findall("option")}
        if param.get("type") == "integer" and action.choices:
            offered = set(map(str, range(int(param.get("min")), int(param.get("max")) + 1)))
        if action.choices and offered != set(map(str, action.choices)):
            yield f"{option} offers {sorted(offered)}, and the command takes {action.choices}"


if __name__ == "__main__":
    sys.exit("\n".join(f"{p}: {text}" for p in sys.argv[1:] for text in differences(p)) or 0)
