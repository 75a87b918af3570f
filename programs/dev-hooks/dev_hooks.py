import os
import sys
import unittest
from os import P_WAIT, spawnv

NOTIFY = os.path.abspath(os.path.join(__file__, "../../libexec/notify"))
waiting = {}
run = unittest.TestCase.run


def tell(path, scope):
    spawnv(P_WAIT, NOTIFY, [NOTIFY, "start", os.path.abspath(path), scope])


def tests_in(module):
    kinds = [kind for kind in vars(module).values() if isinstance(kind, type) and issubclass(kind, unittest.TestCase)]
    names = unittest.TestLoader().getTestCaseNames
    return {(kind, name) for kind in kinds if kind.__module__ == module.__name__ for name in names(kind)}


# Counting a file's tests works under any runner and filter. "all" is sent when the last of them starts.
def counted_run(test, *args, **named):
    module = sys.modules.get(type(test).__module__)
    if getattr(module, "__file__", None):
        if module not in waiting:
            waiting[module] = tests_in(module)
        waiting[module].discard((type(test), test._testMethodName))
        if not waiting[module]:
            del waiting[module]
            tell(module.__file__, "all")
    return run(test, *args, **named)


unittest.TestCase.run = counted_run
tell(".", "some")
