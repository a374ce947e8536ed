"""The published packages that the benchmarks run on, and their cases.

`python -m tests.bench.corpora NAME` prints a corpus's root. Each corpus is pinned by version and by
a hash of its sources, and is downloaded once with its registry's own client. Copy one before
editing it.
"""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

CASES = Path(__file__).parent / "cases"
CACHE = Path.home() / ".cache" / "ctxd-corpora"
CORPORA = {c["name"]: c for c in json.loads((CASES / "corpora.json").read_text(encoding="utf-8"))}
SUFFIXES = {
    "python": ".py",
    "typescript": ".ts",
    "go": ".go",
    "java": ".java",
    "rust": ".rs",
    "c": ".c .h",
    "cpp": ".cc .cpp .h .hpp",
    "csharp": ".cs",
    "kotlin": ".kt",
    "php": ".php",
    "ruby": ".rb",
    "scala": ".scala",
}


def names(task):
    """The corpora that have cases for a task, such as "context" or "search"."""
    return sorted(path.name.partition(".")[0] for path in CASES.glob(f"*.{task}.jsonl"))


def cases(name, task):
    with (CASES / f"{name}.{task}.jsonl").open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def fetch(name):
    """The verified root of a corpus, downloaded if it is not in the cache."""
    corpus, home = CORPORA[name], CACHE / name
    if not home.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as work:
            tree = _download(corpus, Path(work))
            _verified_root(corpus, tree)
            tree.rename(home)
    return _verified_root(corpus, home)


def _download(corpus, work):
    def run(*command):
        program = shutil.which(command[0]) or command[0]
        subprocess.run([program, *command[1:]], cwd=work, check=True, stdout=sys.stderr)

    package, version, tree = corpus["package"], corpus["version"], work / "tree"
    tree.mkdir()
    match corpus["registry"]:
        case "pypi":
            pip = (sys.executable, "-m", "pip", "download", "--quiet")
            run(*pip, "--no-deps", "--only-binary=:all:", f"{package}=={version}")
            shutil.unpack_archive(next(work.glob("*.whl")), tree, "zip")
        case "pypi-sdist":
            pip = (sys.executable, "-m", "pip", "download", "--quiet")
            run(*pip, "--no-deps", f"--no-binary={package}", f"{package}=={version}")
            run("tar", "-xzf", next(work.glob("*.tar.gz")), "-C", tree, "--strip-components=1")
        case "debian-source":  # upstream's tarball, without Debian's patches
            apt = _apt_for_sources(work)
            run(*apt, "update")
            run(*apt, "source", "--download-only", "--only-source", f"{package}={version}")
            tarball = next(work.glob("*.orig.tar.*[z2]"))
            run("tar", "-xf", tarball, "-C", tree, "--strip-components=1")
        case "npm":
            run("npm", "pack", "--silent", "--ignore-scripts", f"{package}@{version}")
            run("tar", "-xzf", next(work.glob("*.tgz")), "-C", tree, "--strip-components=1")
        case "debian":
            run("apt-get", "download", "-qq", f"{package}={version}")
            run("dpkg", "-x", next(work.glob("*.deb")), tree)
    if "inner_zip" not in corpus:
        return tree
    with zipfile.ZipFile(tree / corpus["inner_zip"]) as archive:  # the JDK's src.zip
        wanted = [name for name in archive.namelist() if name.startswith(corpus["subdir"] + "/")]
        archive.extractall(work / "inner", wanted)
    return work / "inner"


def _apt_for_sources(work):
    """An apt-get for the sources of this machine's Debian archive, with its lists under `work`."""
    line = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
    query = ["apt-get", "indextargets", "--format", line, "Label: Debian", "Identifier: Packages"]
    (work / "sources.list").write_bytes(subprocess.check_output(query))
    (work / "lists").mkdir()
    places = {"Etc::SourceList": "sources.list", "Etc::SourceParts": "none"}
    places |= {"State::Lists": "lists", "Cache": "lists"}
    return ["apt-get", "-qq", *(f"-oDir::{key}={work / name}" for key, name in places.items())]


def _verified_root(corpus, tree):
    root = tree / corpus["subdir"]
    found = (p for suffix in SUFFIXES[corpus["language"]].split() for p in root.rglob("*" + suffix))
    paths = sorted(path.relative_to(root).as_posix() for path in found if path.is_file())
    listing = "".join(f"{_sha256((root / path).read_bytes())}  {path}\n" for path in paths)
    if _sha256(listing.encode()) != corpus["tree_sha256"]:
        raise SystemExit(f"{root} differs from the pinned sources. Delete it to fetch it again.")
    return root


def _sha256(data):
    return hashlib.sha256(data).hexdigest()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=CORPORA)
    print(fetch(parser.parse_args().name))
