"""Compares the public Rust API with the last release's: `python3 .ci/api.py`, with cargo-semver-checks on the PATH.

That tool reads one crate at a time, and so misses what `grundy` re-exports from the crates beneath it. Each of those is
therefore compared too, with the root of its rustdoc file cut down to just the items that `grundy` re-exports.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

RELEASE = "ea29cf5"
ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "target/api"
CRATES = ["grundy", "grundy-rules", "grundy-tables", "grundy-heaps", "grundy-checker"]
RUSTDOC = "-Z unstable-options --output-format=json --document-private-items --document-hidden-items --cap-lints=allow"


def describe(source: Path, folder: Path) -> None:
    """Writes the public part of each crate to `folder`."""
    packages = [f"--package={crate}" for crate in CRATES]
    environment = os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": RUSTDOC, "CARGO_TARGET_DIR": str(folder)}
    cargo = ["cargo", "doc", "--quiet", "--locked", "--no-deps", "--config=profile.dev.opt-level=0", *packages]
    subprocess.run(cargo, cwd=source, env=environment, check=True)

    docs: dict[str, Any] = {
        crate: json.loads((folder / f"doc/{crate.replace('-', '_')}.json").read_bytes()) for crate in CRATES
    }
    top = docs["grundy"]
    uses = [item["inner"]["use"] for item in top["index"].values() if "use" in item["inner"]]
    exported = [top["paths"][str(use["id"])]["path"] for use in uses if str(use["id"]) in top["paths"]]
    for crate, doc in docs.items():
        if doc is not top:
            items = [int(key) for key, own in doc["paths"].items() if own["crate_id"] == 0 and own["path"] in exported]
            if not items:
                sys.exit(f"found nothing that grundy re-exports from {crate}")
            doc["index"][str(doc["root"])]["inner"]["module"]["items"] = items
        (folder / f"{crate}.json").write_text(json.dumps(doc))


def main() -> int:
    source = WORK / RELEASE
    source.mkdir(parents=True, exist_ok=True)
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, stdout=subprocess.PIPE, check=True)
    subprocess.run(["tar", "-x"], cwd=source, input=archive.stdout, check=True)
    describe(source, WORK / "released")
    describe(ROOT, WORK / "current")

    def compare(crate: str) -> int:
        print(f"Comparing {crate}", flush=True)
        files = [f"--baseline-rustdoc={WORK}/released/{crate}.json", f"--current-rustdoc={WORK}/current/{crate}.json"]
        return subprocess.run(["cargo", "semver-checks", "--release-type=minor", *files], check=False).returncode

    return max([compare(crate) for crate in CRATES])


if __name__ == "__main__":
    sys.exit(main())
