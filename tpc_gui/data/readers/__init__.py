"""One module for each family of formats. Each turns a file into `Contents`."""

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON_LINES = (".jsonl", ".ndjson", ".json")
LIBSVM = (".libsvm", ".svm", ".svmlight")
EDGE_LISTS = (".edges", ".edgelist", ".el", ".ncol")
PACKED = (".gz", ".bz2", ".xz")

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".arff", ".parquet", ".pq"),
    *(".npy", ".npz", ".mat", ".mtx", ".phy", ".dist"),
    *WORKBOOKS,
    *JSON_LINES,
    *LIBSVM,
    *EDGE_LISTS,
    *PACKED,
)
"""For a file dialog. A file with any other name is recognised by what is in it."""
