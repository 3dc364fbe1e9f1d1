"""Compiling the kernels that Python asks for while it runs under Node.

Only a run there shows the kinds of a kernel's arguments, since NumPy's default integer has 32 bits in WebAssembly.
"""

import importlib
import logging
import pickle
import subprocess
import sys
from pathlib import Path

from unriddle.errors import UnriddleError
from unriddle.jit import cache, prebuilt
from unriddle.jit.arguments import Kind
from unriddle.wasm import tools

_REQUEST = "compile "
ASKING = f"""
import pickle, shutil, parent_process
from unriddle.jit import prebuilt

def ask(function, kinds, path):
    parent_process.ask("\\n{_REQUEST}" + pickle.dumps((function.__module__, function.__name__, kinds, path.name)).hex())
    path.parent.mkdir(exist_ok=True)
    shutil.copyfile(f"/host/0/{{path.name}}", path)

prebuilt.on_missing = ask
"""
"""The code after which Python asks `collect` for each kernel that it lacks."""
_LINK = "-shared", "--experimental-pic", "--import-memory", "--unresolved-symbols=import-dynamic", "-Bsymbolic", "-s"


def collect(loader: Path, code: str, output: Path, *folders: Path) -> None:
    """Run the code under Node, and write each kernel that it asks for to the new folder `output`."""
    output.mkdir()
    command = tools.node_command(loader, code, output, *folders)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as node:
        assert node.stdin and node.stdout
        try:
            for line in map(bytes.decode, node.stdout):
                if line.startswith(_REQUEST):
                    module, name, kinds, file_name = pickle.loads(bytes.fromhex(line.removeprefix(_REQUEST)))
                    (output / file_name).write_bytes(_library(module, name, kinds).read_bytes())
                    node.stdin.write(b"\n")
                elif line.strip():
                    logging.getLogger("unriddle").info("%s", line.rstrip())
        except BaseException:
            node.kill()
            raise
    if node.returncode:
        raise UnriddleError("Python failed under Node, as shown above.")


def _library(module: str, name: str, kinds: tuple[Kind, ...]) -> Path:
    def make(path: Path) -> None:
        logging.getLogger("unriddle").info("Compiling %s.%s.", module, name)
        job, code = pickle.dumps((module, name, kinds)), path.with_suffix(".o")
        code.write_bytes(tools.run(sys.executable, "-P", "-m", "unriddle.jit.wasm_compiler", given=job))
        tools.run(
            *tools.linker(), *_LINK, f"--export={prebuilt.CALL}", f"--export={prebuilt.ON_PULSE}", code, "-o", path
        )

    compiler = Path(cache.__file__).with_name("wasm_compiler.py").read_bytes()
    function = getattr(importlib.import_module(module), name).function
    return tools.cached("kernel.so", (cache.file_name(function, kinds), compiler, _LINK), make)
