"""A pytest plugin that reports each test."""

import json
import os
import time
import traceback

FOLDER = os.path.dirname(os.path.abspath(__file__))


def pytest_configure(config):
    if not os.environ.get("TEST_REPORT_CLAIMED"):
        os.environ["TEST_REPORT_CLAIMED"] = "1"
        config.add_cleanup(lambda: os.environ.pop("TEST_REPORT_CLAIMED", None))
        # Stopping early would hide the other tests' results.
        config.option.continue_on_collection_errors = True
        config.option.maxfail = 0
        try:
            config.pluginmanager.register(Recorder(config))
        except OSError:
            pass


def pytest_runtest_makereport(item, call):
    """Notes where an error came from, in the form of a V8 stack. A property also arrives from a worker of xdist."""
    if call.when == "call" and call.excinfo and os.environ.get("TEST_REPORT_STACKS"):
        frames = reversed(traceback.extract_tb(call.excinfo.tb))
        lines = ["  at %s (%s:%d:0)" % (each.name, each.filename, each.lineno or 0) for each in frames]
        item.user_properties.append(("trace", {"error": call.excinfo.typename, "stack": "\n".join(lines)}))


def failure(report):
    crash = getattr(report.longrepr, "reprcrash", None)
    lines = report.longreprtext.splitlines()
    marked = [line[1:].strip() for line in lines if line.startswith("E ")]
    message = crash.message if crash else "\n".join(marked or lines)
    assertion = report.when == "call" and message.startswith(("assert ", "AssertionError", "Failed: "))
    traces = [value for key, value in getattr(report, "user_properties", []) if key == "trace"]
    trace = traces[-1] if traces and isinstance(traces[-1], dict) else {}
    return dict(trace, status="failed", message=message[:2000], assertion=assertion)


class Recorder:
    def __init__(self, config):
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.running = {}
        name = "%d-%d.tests.jsonl" % (time.time() * 1000, os.getpid())
        # Opened now, before a test can replace the file system.
        self.file = open(os.path.join(FOLDER, name), "ab", buffering=0)
        config.add_cleanup(self.file.close)
        self.file.write(b"test report 1\n")

    def write(self, nodeid, result):
        path, _, title = nodeid.partition("::")
        title, bracket, parameters = title.partition("[")
        name = title.replace("::", " > ") + bracket + parameters
        test = dict(result, file=os.path.join(self.root, path), name=name)
        if not name:
            test["wholeFile"] = True
        try:
            self.file.write(json.dumps(test).encode() + b"\n")
        except Exception:
            pass

    def pytest_collectreport(self, report):
        if not report.passed:
            self.write(report.nodeid, failure(report) if report.failed else {"status": "skipped"})

    def pytest_runtest_logreport(self, report):
        # Set-up, call, subtests and teardown report apart. The first failure stands for the test.
        if self.running.get(report.nodeid, {}).get("status") != "failed":
            if report.failed:
                self.running[report.nodeid] = failure(report)
            elif report.skipped or hasattr(report, "wasxfail"):
                self.running[report.nodeid] = {"status": "skipped"}
            elif report.when == "call":
                self.running[report.nodeid] = {"status": "passed"}
        if report.when == "teardown" and report.nodeid in self.running:
            self.write(report.nodeid, self.running.pop(report.nodeid))
