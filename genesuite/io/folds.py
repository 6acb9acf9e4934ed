"""A table that puts sequences in folds: columns id and fold, or just those two without a header."""

import csv
import re

from genesuite.errors import InputError
from genesuite.io.text import first_line, label, read_lines


def read_folds(path: str) -> dict[str, str]:
    lines, source = read_lines(path), label(path)
    mark = re.search(r"\t", first_line(lines)) or re.search(r"[,; ]|$", first_line(lines))
    reader = csv.reader(lines, delimiter=(mark and mark[0]) or "\t", skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    rows = [(number, row) for number, row in rows if any(row)]
    header = [cell.lower().lstrip("#") for cell in rows[0][1]] if rows else []
    if "id" in header and "fold" in header:
        rows, columns = rows[1:], (header.index("id"), header.index("fold"))
    elif len(list(filter(None, header))) == 2:
        columns = 0, 1
    else:
        raise InputError(f"{source}: needs a first line that names the columns id and fold")
    folds: dict[str, str] = {}
    for number, row in rows:
        if len(row) <= max(columns) or not all(row[column] for column in columns):
            raise InputError(f"{source}, line {number}: needs an id and a fold")
        name, fold = row[columns[0]].partition("#")[0], row[columns[1]]
        if folds.setdefault(name, fold) != fold:
            raise InputError(f"{source}, line {number}: {name} is in two folds; keep one")
    return folds
