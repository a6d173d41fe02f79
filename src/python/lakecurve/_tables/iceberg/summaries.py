"""The counts in a snapshot's summary. pyiceberg's know neither a replace nor deletion vectors."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pyiceberg.manifest import DataFileContent, FileFormat

from lakecurve._tables.iceberg.avro import File
from lakecurve._tables.iceberg.manifests import partition_of

_TOTALS = (
    "data-files",
    "delete-files",
    "records",
    "files-size",
    "position-deletes",
    "equality-deletes",
)


def summarise(
    before: Iterable[File], added: Sequence[File], dropped: Sequence[File]
) -> dict[str, str]:
    old, more, less = map(_count, (before, added, dropped))
    figures = {f"added-{name}": count for name, count in more.items()}
    for name, count in less.items():
        figures[f"{'deleted' if name in ('data-files', 'records') else 'removed'}-{name}"] = count
    figures["changed-partition-count"] = len({*map(partition_of, [*added, *dropped])})
    figures |= {f"total-{name}": old[name] + more[name] - less[name] for name in _TOTALS}
    return {name: str(count) for name, count in figures.items()}


def _count(files: Iterable[File]) -> Counter[str]:
    counts = Counter[str]()
    for file in files:
        is_vector = file.file_format == FileFormat.PUFFIN
        counts["files-size"] += file.content_size_in_bytes if is_vector else file.file_size_in_bytes
        if file.content == DataFileContent.DATA:
            counts["data-files"] += 1
            counts["records"] += file.record_count
            continue
        kind = "equality" if file.content == DataFileContent.EQUALITY_DELETES else "position"
        counts["delete-files"] += 1
        counts["dvs" if is_vector else f"{kind}-delete-files"] += 1
        counts[f"{kind}-deletes"] += file.record_count
    return counts
