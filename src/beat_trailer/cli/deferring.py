"""Importing one module of a package without the rest, which its `__init__` would import too."""

import sys
from importlib.util import find_spec, module_from_spec


def defer(package: str) -> None:
    """Have the package's `__init__` run only when one of its names is first asked for.

    Its submodules can be imported as ever. Nothing is done if it is imported already, or missing.
    `importlib.util.LazyLoader` would not do, since importing a submodule sets it off.
    """
    if package in sys.modules or not ((spec := find_spec(package)) and spec.loader):
        return
    module, loader = module_from_spec(spec), spec.loader

    def initialise(name: str) -> object:
        del vars(module)["__getattr__"]
        loader.exec_module(module)
        return getattr(module, name)

    vars(module)["__getattr__"] = initialise
    sys.modules[package] = module
    parent, _, own_name = package.rpartition(".")
    if parent:
        setattr(sys.modules[parent], own_name, module)
