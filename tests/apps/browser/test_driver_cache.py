"""The compiled code that is kept for Playwright's driver never stands for other code, and is never needed."""

import shutil
import subprocess
from pathlib import Path

import playwright

from e2eplan.apps.core.scripts import path

NODE = Path(playwright.__file__).with_name("driver") / "node"
# Timers run at once, so that the cache is written before Node exits.
MAIN = "setTimeout = (call, _, ...given) => (call(...given), {unref() {}}); console.log(require('./coreBundle.js'))"


def test_a_stale_damaged_or_missing_cache_changes_nothing(tmp_path):
    preload, cache = shutil.copy(path("apps/browser/driver"), tmp_path), tmp_path / "__pycache__/coreBundle.v8"

    def exported(word):
        (tmp_path / "coreBundle.js").write_text(f"module.exports = (() => '{word}')();")
        done = subprocess.run([NODE, "-r", preload, "-e", MAIN], cwd=tmp_path, capture_output=True, text=True)
        return done.stdout.strip() + done.stderr

    assert exported("one") == "one" and not cache.parent.exists()
    cache.parent.mkdir()
    assert exported("one") == "one"
    written = cache.stat().st_mtime_ns
    assert exported("one") == "one" and cache.stat().st_mtime_ns == written, "the cache was not used"
    assert exported("two") == "two", "a source of the same length was taken for the old one"
    cache.write_bytes(cache.read_bytes().replace(b"two", b"six"))
    assert exported("two") == "two"
