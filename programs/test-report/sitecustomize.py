"""Every Python process of the command runs this, so it imports nothing until unittest is imported."""

import os
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))


def attach(module):
    # Coverage tools skip code with no real file name, so it can't count against a project's threshold.
    scope = {"FOLDER": FOLDER}
    with open(os.path.join(FOLDER, "unittest_report.py")) as source:
        exec(compile(source.read(), "<unittest report>", "exec"), scope)
    scope["attach"](module.TextTestRunner)


class Watcher:
    busy = False

    def find_spec(self, name, path=None, target=None):
        if name != "unittest.runner" or self.busy:
            return None
        from importlib.util import find_spec

        self.busy = True
        spec = find_spec(name)
        load = spec.loader.exec_module

        def exec_module(module):
            load(module)
            if module.__name__ == name:
                attach(module)

        spec.loader.exec_module = exec_module
        return spec


def run_shadowed():
    places = [at for at, entry in enumerate(sys.path) if os.path.abspath(entry) == FOLDER]
    for at in reversed(places):
        del sys.path[at]
    this = sys.modules.pop("sitecustomize")
    try:
        import sitecustomize
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)
        for at in places:
            sys.path.insert(at, FOLDER)


if sys.version_info >= (3, 6) and not os.environ.get("TEST_REPORT_CLAIMED"):
    if "unittest.runner" in sys.modules:
        attach(sys.modules["unittest.runner"])
    else:
        sys.meta_path.insert(0, Watcher())
run_shadowed()
