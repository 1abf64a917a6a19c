"""Loaded through PYTHONPATH into every Python process of a recorded replay.

It writes the notes of ../protocol.ts, each at once, so that nothing is lost however the process ends.
"""

import os
import sys

HERE = os.path.dirname(os.path.abspath(__file__))
FOLDER_VARIABLE = "FEATUREMAP_RECORDING"
READS = {"open": "read", "sqlite3.connect": "read", "os.listdir": "listed", "os.scandir": "listed"}


def record(folder):
    from json import dumps

    variables = {name: os.environ.get(name, "") for name in (FOLDER_VARIABLE, "NODE_OPTIONS", "PYTHONPATH")}
    not_ours = (os.path.dirname(os.__file__) + os.sep, HERE, folder)
    seen = set()

    def is_ours(path):
        return not (path.startswith(not_ours) or "/site-packages/" in path or "/dist-packages/" in path)

    def write(**note):
        # Opened anew each time: a fork has another log, and a daemon closes what it has open.
        try:
            log = os.open(f"{folder}/{os.getpid()}-python.jsonl", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        except OSError:
            return  # The recording has ended.
        os.write(log, (dumps(note) + "\n").encode())
        os.close(log)

    def note_call(code):
        path, name = code.co_filename, code.co_name
        if path.startswith("<") or not is_ours(path):
            return
        if name == "<module>":
            write(kind="call", path=os.path.abspath(path), name="")
        elif name == "<lambda>" or (code.co_flags & 1 and not name.startswith(("<", "__annotate__"))):
            # Flag 1 marks a function. A class body or a comprehension belongs to the code around it.
            write(kind="call", path=os.path.abspath(path), line=code.co_firstlineno, name=name.replace("<lambda>", ""))

    def pass_on(env):
        if FOLDER_VARIABLE not in env:
            for name, value in variables.items():
                separator = os.pathsep if name == "PYTHONPATH" else " "
                env[name] = separator.join(filter(None, (value, env.get(name))))

    def audit(event, arguments):
        if event in READS:
            given = arguments[0]
            # The import system lists every folder on its path.
            if not isinstance(given, (str, bytes, os.PathLike)) or called_by_importer():
                return
            key = READS[event], os.path.abspath(os.fsdecode(given))
            if key not in seen and is_ours(key[1]):
                seen.add(key)
                write(kind=key[0], path=key[1])
        elif event == "subprocess.Popen" and isinstance(arguments[3], dict):
            pass_on(arguments[3])

    def called_by_importer():
        caller = sys._getframe(1).f_back
        return caller is not None and caller.f_code.co_filename.startswith("<frozen importlib")

    sys.addaudithook(audit)
    if hasattr(sys, "monitoring"):
        monitor(note_call)
    else:
        trace(note_call)


def monitor(note_call):
    """From Python 3.12, each function costs one event in all."""
    monitoring = sys.monitoring
    tool = 4  # 0, 1, 2 and 5 are meant for debuggers, coverage, profilers and optimisers.

    def started(code, _offset):
        note_call(code)
        return monitoring.DISABLE

    monitoring.use_tool_id(tool, "featuremap")
    monitoring.register_callback(tool, monitoring.events.PY_START, started)
    monitoring.set_events(tool, monitoring.events.PY_START)


def trace(note_call):
    """Before 3.12, each call costs one. A trace function that returns None hears of nothing else."""
    import threading

    # By id, since equal code in two files compares equal. Holding each keeps its id from being used again.
    seen = {}

    def called(frame, _event, _argument):
        code = frame.f_code
        if id(code) not in seen:
            seen[id(code)] = code
            note_call(code)

    threading.settrace(called)
    sys.settrace(called)


def load_hidden_module():
    """This file hides a `sitecustomize` of the installation or the project, which has to run too."""
    from importlib.machinery import PathFinder

    spec = PathFinder.find_spec(__name__, [path for path in sys.path if path != HERE])
    if spec:
        from importlib.util import module_from_spec

        # The globals of this module must outlive its place in sys.modules.
        sys.modules["_featuremap_recorder"] = sys.modules[__name__]
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if os.environ.get(FOLDER_VARIABLE):
    record(os.environ[FOLDER_VARIABLE])
load_hidden_module()
