"""Each name's mean and variance in two traces, by DuckDB, which is told the columns that it needs."""
import sys

import duckdb

CSV = """
SELECT filename, name, avg(value), var_samp(value)
FROM read_csv(?, filename = true, auto_detect = false, header = true, delim = ',', quote = '', escape = '', columns = {
    stamp: 'VARCHAR', message: 'VARCHAR', value: 'BIGINT', unit: 'VARCHAR', source: 'VARCHAR', level: 'VARCHAR', name: 'VARCHAR'})
GROUP BY ALL
"""
JSON = """
SELECT filename, name, avg(dur), var_samp(dur)
FROM read_json(?, filename = true, format = 'array', columns = {name: 'VARCHAR', dur: 'BIGINT'})
GROUP BY ALL
"""


def main(paths: list[str]) -> None:
    query = CSV if paths[0].endswith(".csv") else JSON
    # A bound parameter would make DuckDB import NumPy, at a cost that is not its own.
    files = ", ".join("'" + path.replace("'", "''") + "'" for path in paths)
    for row in duckdb.sql(query.replace("?", f"[{files}]")).fetchall():
        print(*row)


main(sys.argv[1:])
