"""Makes unittest's own runner report, whether `-m unittest`, `unittest.main()` or a script starts it."""

import os
import re
import sys
import time
from json import dumps
from traceback import format_exception_only

reports = []


def attach(runner_class):
    run = runner_class.run

    def reported_run(runner, suite):
        if os.environ.get("TEST_REPORT_CLAIMED"):
            return run(runner, suite)
        try:
            recorder = Recorder(suite)
        except Exception:
            return run(runner, suite)
        make = runner._makeResult
        runner._makeResult = lambda: recorder.watch(make())
        # Stopping early would hide the other tests' results.
        runner.failfast = False
        os.environ["TEST_REPORT_CLAIMED"] = "1"
        try:
            return run(runner, suite)
        finally:
            os.environ.pop("TEST_REPORT_CLAIMED", None)
            del runner._makeResult
            recorder.file.close()

    runner_class.run = reported_run


def cases(suite):
    return [case for part in suite for case in cases(part)] if hasattr(suite, "__iter__") else [suite]


def file_of(module):
    path = getattr(sys.modules.get(module), "__file__", None)
    return os.path.abspath(path) if path else ""


def unloaded_file(test):
    stem = test._testMethodName.replace(".", os.sep)
    # A module that was named on the command line is known only by the last part of its name.
    traced = re.findall(r'File "(.*)", line', str(getattr(test, "_exception", "")))
    paths = [path for path in traced if path.endswith(os.sep + stem + ".py")]
    paths += [os.path.join(top, stem + end) for top in sys.path for end in (".py", os.sep + "__init__.py")]
    return next((os.path.abspath(path) for path in paths if os.path.isfile(path)), "")


def identify(test):
    kind = type(test)
    if kind.__module__ == "unittest.loader":
        path = unloaded_file(test)
        return {"file": path, "name": test._testMethodName, "wholeFile": bool(path)}
    if kind.__module__ in ("doctest", "unittest.case"):
        path = getattr(getattr(test, "_dt_test", None), "filename", None)
        return {"file": os.path.abspath(path) if path else "", "name": test.id()}
    return {"file": file_of(kind.__module__), "name": kind.__name__ + " > " + test._testMethodName}


def failure(test, error):
    message = "".join(format_exception_only(error[0], error[1]))
    assertion = issubclass(error[0], getattr(test, "failureException", None) or ())
    return {"status": "failed", "message": message[:2000], "assertion": assertion}


class Recorder:
    def __init__(self, suite):
        # Worked out and opened now, before a test can change folder or replace the file system.
        self.known = {(type(test), test.id()): identify(test) for test in cases(suite)}
        self.running = {}
        name = "%d-%d-%d.tests.jsonl" % (time.time() * 1000, os.getpid(), len(reports))
        reports.append(name)
        self.file = open(os.path.join(FOLDER, name), "ab", buffering=0)
        self.file.write(b"test report 1\n")

    def watch(self, result):
        listeners = {
            "addSuccess": lambda test: self.note(test, {"status": "passed"}),
            "addSkip": self.skipped,
            "addExpectedFailure": self.skipped,
            "addUnexpectedSuccess": lambda test: self.note(test, {"status": "failed", "message": "Unexpected success"}),
            "addFailure": lambda test, error: self.note(test, failure(test, error)),
            "addError": lambda test, error: self.note(test, failure(test, error)),
            "addSubTest": lambda test, _, error: self.note(test, failure(test, error) if error else {"status": "passed"}),
            "stopTest": self.stopped,
        }
        for name, listener in listeners.items():
            if hasattr(result, name):
                setattr(result, name, self.before(getattr(result, name), listener))
        return result

    def before(self, method, listener):
        def both(*args, **named):
            try:
                listener(*args, **named)
            except Exception:
                pass
            return method(*args, **named)

        return both

    def skipped(self, test, reason):
        self.note(test.test_case if type(test).__name__ == "_SubTest" else test, {"status": "skipped"})

    def note(self, test, outcome):
        if type(test).__name__ == "_ErrorHolder":
            return self.fixture(test.id(), outcome)
        # Subtests and teardown report apart. The first of the worst outcomes stands for the test.
        rank = lambda each: ["passed", "skipped", "failed"].index(each["status"])
        self.running[id(test)] = max(self.running.get(id(test), outcome), outcome, key=rank)

    def stopped(self, test):
        self.write(self.known.get((type(test), test.id())) or identify(test), self.running.pop(id(test)))

    def fixture(self, title, outcome):
        """A class's or module's set-up stands for all of its tests, which never start."""
        step, owner = re.match(r"(\w+) \((.*)\)", title).groups()
        owns = lambda kind: owner in (kind.__module__, kind.__module__ + "." + kind.__qualname__)
        tests = [test for (kind, _), test in self.known.items() if owns(kind)]
        if not step.startswith("setUp") or not tests:
            tests = [{"file": tests[0]["file"] if tests else "", "name": title}]
        for test in tests:
            self.write(test, outcome)

    def write(self, test, outcome):
        self.file.write(dumps(dict(test, **outcome)).encode() + b"\n")
