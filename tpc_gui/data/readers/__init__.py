"""One module for each family of formats. Each turns a file into `Contents`."""

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
EDGE_LISTS = (".edges", ".edgelist", ".el", ".ncol")

SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".tab", ".dat", ".data", ".arff", ".parquet", ".pq"),
    *(".npy", ".npz", ".mat", ".mtx", ".phy", ".dist", ".dst", ".h5ad"),
    *(".sav", ".zsav", ".por", ".dta", ".sas7bdat", ".xpt"),
    *(".feather", ".arrow", ".graphml", ".gml", ".net", ".paj"),
    *WORKBOOKS,
    *(".jsonl", ".ndjson", ".json", ".libsvm", ".svm", ".svmlight"),
    *EDGE_LISTS,
    *(".gz", ".bz2", ".xz"),
)
"""For a file dialog. A file with any other name is recognised by what is in it."""
