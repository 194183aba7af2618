"""The three engines. Each builds its index in a folder unless it is there, and gives the top ids for a query.

The peers index the very words and stems that we do, in one segment, with positions and nothing stored. Their queries
are stemmed before the clock starts, and their ids are their own document numbers: both choices favour them.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import tantivy
import whoosh.analysis
import whoosh.fields
import whoosh.index
import whoosh.qparser

from benchmarks.searching.corpus import Text
from benchmarks.searching.exhaustive import Query
from query_processor.node import top_ids
from query_processor.search.snapshot import Index
from query_processor.storage.store import Store


class Engine(Protocol):
    name: str

    def typed(self, query: Query) -> str: ...

    def top(self, text: str, count: int) -> list[int]: ...


class Ours:
    name = "dlserver"

    def __init__(self, home: Path, texts: Sequence[Text]) -> None:
        self.home = home
        if not home.exists():
            records = home.with_suffix(".jsonl")
            with records.open("w") as file:
                for text in texts:
                    print(json.dumps({"title": text.title, "text": text.body, "language": "en"}), file=file)
            self.run("load", str(records))
            self.run("sql", "OPTIMIZE")
        store = Store(home / "store")
        manifest = max((file for file in store if file.key.startswith("manifests/")), key=lambda file: file.written)
        self.snapshot = Index(store).snapshot(manifest.key)

    def run(self, *arguments: str) -> str:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("DLSERVER_")}
        command = [sys.executable, "-m", "dlserver", *arguments]
        return subprocess.check_output(command, env=environment | {"DLSERVER_HOME": str(self.home)}, text=True)

    def typed(self, query: Query) -> str:
        return query.typed()

    def top(self, text: str, count: int) -> list[int]:
        return top_ids(self.snapshot, text, count)


class Tantivy:
    name = "tantivy"

    def __init__(self, folder: Path, stemmed: Sequence[str]) -> None:
        if not folder.exists():
            folder.mkdir()
            schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="whitespace").build()
            writer = tantivy.Index(schema, str(folder)).writer(heap_size=2_000_000_000, num_threads=1)
            for text in stemmed:
                writer.add_document(tantivy.Document(text=text))
            writer.commit()
            writer.wait_merging_threads()
        self._index = tantivy.Index.open(str(folder))
        self._searcher = self._index.searcher()
        assert self._searcher.num_segments == 1

    def typed(self, query: Query) -> str:
        return query.typed(stemmed=True, both=" AND ")

    def top(self, text: str, count: int) -> list[int]:
        hits = self._searcher.search(self._index.parse_query(text, ["text"]), count, count=False).hits
        return [address.doc + 1 for _, address in hits]


class Whoosh:
    name = "Whoosh"

    def __init__(self, folder: Path, stemmed: Sequence[str]) -> None:
        if not folder.exists():
            folder.mkdir()
            schema = whoosh.fields.Schema(text=whoosh.fields.TEXT(whoosh.analysis.SpaceSeparatedTokenizer()))
            with whoosh.index.create_in(folder, schema).writer(limitmb=2_000) as writer:
                for text in stemmed:
                    writer.add_document(text=text)
        index = whoosh.index.open_dir(folder)
        self._searcher, self._parser = index.searcher(), whoosh.qparser.QueryParser("text", index.schema)

    def typed(self, query: Query) -> str:
        return query.typed(stemmed=True)

    def top(self, text: str, count: int) -> list[int]:
        return [number + 1 for _, number in self._searcher.search(self._parser.parse(text), limit=count).top_n]
