"""The parameters that ship inside a method's folder."""

import json
from importlib.resources import files
from typing import Any


def packaged(package: str, name: str) -> Any:
    return json.loads(files(package).joinpath(name).read_bytes())["parameters"]
