"""Compile the kernels while installing. Without a C and C++ compiler, they compile at run time."""

import sys
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildKernels(build_ext):
    def build_extension(self, extension: Extension) -> None:
        sys.path.insert(0, str(Path(__file__).parent))
        from genesuite.hmm.jit import build_kernels

        output = Path(self.get_ext_fullpath(extension.name)).resolve()
        output.parent.mkdir(parents=True, exist_ok=True)
        try:
            build_kernels(output)
        except Exception as error:  # whatever the toolchain lacks, it costs only speed
            self.warn(f"the kernels will be compiled at run time: {error}")


setup(
    ext_modules=[Extension("genesuite._kernels", sources=[], optional=True)],
    cmdclass={"build_ext": BuildKernels},
)
