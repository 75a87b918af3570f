import sys
from contextlib import suppress
from pathlib import Path

# Optional per-machine hooks, such as a profiler.
sys.path += [str(folder / "opt" / "python") for folder in Path(__file__).resolve().parents]
with suppress(ImportError):
    import dev_hooks
