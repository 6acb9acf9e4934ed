"""One short module a command: parse, read, call one function, write.

Modules here import numpy and the methods only after parsing, so that --version stays quick.
"""
