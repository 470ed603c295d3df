"""The peak memory of importing and indexing a generated ChatGPT export: `python benchmarks/exports.py [MB] [TALK]`.

TALK is the percentage of the export that is conversation. The rest is the pages that web searches brought.
"""

import json
import random
import string
import sys
import tempfile
import uuid
import zipfile
from itertools import accumulate
from pathlib import Path

from timing import JADIS, environment, peak_megabytes

RANDOM = random.Random(1)
WORDS = ["".join(RANDOM.choices(string.ascii_lowercase, k=RANDOM.randint(2, 9))) for _ in range(100_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
SENTENCES = [" ".join(RANDOM.choices(WORDS, cum_weights=ZIPF, k=16)).capitalize() + "." for _ in range(100_000)]


def prose(paragraphs):
    return "\n\n".join(" ".join(RANDOM.choices(SENTENCES, k=4)) for _ in range(paragraphs))


def conversation(number, talk):
    mapping, last, start = {}, None, 1.7e9 + number * 3600
    for at in range(RANDOM.choice([1, 2, 3, 5, 8, 40])):
        for role, text in (("user", prose(1)), ("tool", prose(700 // talk - 7)), ("assistant", prose(6))):
            name = str(uuid.UUID(int=RANDOM.getrandbits(128)))
            content = {"content_type": "text", "parts": [text]}
            message = {"id": name, "author": {"role": role}, "create_time": start + at * 60, "content": content}
            mapping[name], last = {"id": name, "parent": last, "message": message}, name
    return {"id": f"c{number}", "title": RANDOM.choice(SENTENCES)[:40], "mapping": mapping, "current_node": last}


def write_export(path, size, talk):
    number = 0
    archive = zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("conversations.json", "w", force_zip64=True) as file:
        while size > 0:
            size -= file.write((("," if number else "[") + json.dumps(conversation(number, talk))).encode())
            number += 1
        file.write(b"]")
    return number


def main(megabytes=1000, talk=25):
    with tempfile.TemporaryDirectory() as home:
        conversations = write_export(export := Path(home, "export.zip"), megabytes * 1e6, talk)
        peak = peak_megabytes([JADIS, "import", export], environment(home))
        sizes = [note.stat().st_size for note in Path(home).rglob("*.md")]
        notes = f"{len(sizes):,} notes of {sum(sizes) / 1e6:,.0f} MB"
        print(f"{megabytes:,} MB, {conversations:,} conversations: {notes}, with a peak of {peak:.0f} MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
