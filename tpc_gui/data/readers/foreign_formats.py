"""The formats that people try and that are not read, with how each is known."""

from typing import NamedTuple

AS_TABLE = "Save the data as CSV, XLSX or Parquet."
_UNPACK = "Unpack it, and open what is inside."
_AS_TEXTS = "Save its table as CSV or XLSX, or its texts as a folder of .txt files."
_AS_RECORDS = 'Write one record, {"column": value, …}, on each line, or save the data as CSV.'
_AS_NETWORK = "Save it as GraphML, GML or an edge list."
_PICTURES = "To cluster pictures, open their folder."


class Format(NamedTuple):
    name: str
    suffixes: str
    start: str = ""
    """A pattern, in which a byte is its Latin-1 character."""
    advice: str = AS_TABLE


BINARY = (
    Format("a Python pickle, which is not safe to open", "pkl pickle joblib", r"\x80[\x02-\x05]"),
    Format("a PyTorch or safetensors file", "pt pth safetensors", r'.{4}\0{4}\{"'),
    Format("an R data file", "rds rdata rda", r"RD[ABX][23]\n|[BX]\n\0\0\0|A\n[23]\n\d{6}\n"),
    Format("an SQLite database", "sqlite sqlite3", r"SQLite format 3\0"),
    Format("a database", "db duckdb mdb accdb dbf", r".{8}DUCK@\0|\0\x01\0\0Standard "),
    Format("a Feather file of version 1", "", r"FEA1\0"),
    Format("an Avro or ORC file", "avro orc", r"Obj\x01"),
    Format("a SAS catalogue", "sas7bcat", r"\0{12}\xc2\xea\x81c", "Open the .sas7bdat beside it."),
    Format("a SAS CPORT file", "cport", r"\*\*COMPRESSED\*\*"),
    Format("a NetCDF file", "nc nc4 cdf", r"CDF[\x01\x02\x05]"),
    Format("a FITS file", "fits fit fts", r"SIMPLE  = {20}T"),
    Format("a DICOM image", "dcm dicom", r".{128}DICM[\0-\x08]"),
    Format("a NIfTI image", "nii", r".{344}n[+i]1\0|.{4}n[+i]2\0"),
    Format("a flow cytometry (FCS) file", "fcs", r"FCS\d\.\d {4}"),
    Format("a file of aligned reads or variants", "bam cram bcf", r"(BAM|BCF|CRAM)[\x01-\x03]"),
    Format("a shapefile", "shp", r"\0\0'\n"),
    Format("a PDF document", "pdf", r"%PDF-", _AS_TEXTS),
    Format("a word processor's document", "doc docx odt pages epub", "", _AS_TEXTS),
    Format("a presentation", "ppt pptx odp", "", _AS_TEXTS),
    Format("an Apple Numbers spreadsheet", "numbers"),
    Format("a tar archive", "tar tgz", r".{257}ustar[\0 ]{1,2}[\0\d]", _UNPACK),
    Format("a 7z archive", "7z", r"7z\xbc\xaf", _UNPACK),
    Format("a RAR archive", "rar", r"Rar!\x1a", _UNPACK),
    Format("packed with Zstandard", "zst zstd", r"\(\xb5/\xfd", _UNPACK),
    Format("packed with LZ4", "lz4", r'\x04"M\x18', _UNPACK),
    Format("one HEIC or AVIF picture", "heic heif avif", r"\0.{3}ftyp(hei|mif|avi)", _PICTURES),
    Format(
        "one picture",
        "png jpg jpeg gif tif tiff bmp webp pgm ppm",
        r"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP",
        _PICTURES,
    ),
    Format(
        "a sound recording",
        "wav mp3 flac ogg m4a aac aiff opus",
        r"RIFF.{4}WAVE|ID3[\x02-\x04]|fLaC[\0\x80]|OggS\0|\0.{3}ftypM4A",
    ),
    Format("a video", "mp4 mov avi mkv webm", r"\0.{3}ftyp|RIFF.{4}AVI |\x1aE\xdf\xa3"),
)
TEXT = (
    Format("a FASTQ file of sequences", "fastq fq", r"@.*\n[A-Za-z.]+\n\+"),
    Format("a FASTA file of sequences", "fasta fa fna faa", r"(;.*\n)*>.*\n[A-Za-z*.-]{4,}\n"),
    Format("a GenBank record", "gb gbk", r"LOCUS {3}.* (bp|aa) "),
    Format("a VCF file of variants", "", r"##fileformat=VCF"),
    Format("a SAM file of aligned reads", "sam", r"@(HD\tVN|SQ\tSN):"),
    Format("a molecular structure", "pdb cif mol mol2 sdf", r"HEADER {4}.*\nTITLE |data_\w+\n#"),
    Format("a phylogenetic tree or alignment", "nwk newick nex aln", r"#NEXUS|CLUSTAL "),
    Format("a BibTeX bibliography", "bib", r"(%.*\n\s*)*@[A-Za-z]+ ?\{"),
    Format("a RIS or PubMed bibliography", "ris nbib enw", r"(.*\n){0,5}(TY  |PMID)- "),
    Format("a calendar or an address book", "ics vcf", r"BEGIN:V[A-Z]+\n"),
    Format("a file of e-mails", "eml mbox", r"From \S+ .*\n[\w-]+: ", _AS_TEXTS),
    Format("a file of subtitles", "srt vtt", r"WEBVTT|1\n[\d:,]+ --> ", _AS_TEXTS),
    Format("an RTF document", "rtf", r"\{\\rtf", _AS_TEXTS),
    Format("a LaTeX document", "tex sty", r"(%.*\n\s*)*\\(documentclass|begin\{)", _AS_TEXTS),
    Format("a Markdown or like document", "md markdown rst rmd qmd adoc", "", _AS_TEXTS),
    Format("a PostScript document", "ps eps", r"%!PS"),
    Format("a Jupyter notebook", "ipynb", r'\{\s*"cells":\s*\[\s*\{\s*"(cell_type|attachments)"'),
    Format("a GeoJSON map", "geojson", r'\{\s*"type":\s*"(FeatureCollection|Topology)"'),
    Format("JSON, but no list of records", "", r'\{\s*\n|\[\s*(\[|"|-?[\d.]+\s*,)', _AS_RECORDS),
    Format("a GEXF network", "gexf", r"(<[?!][^>]*>\s*)*<gexf", _AS_NETWORK),
    Format("a Graphviz (DOT) network", "dot gv", r'(strict )?(di)?graph [\w" ]*\{', _AS_NETWORK),
    Format("an SVG drawing", "svg", r"(<[?!][^>]*>\s*)*<svg[\s>]"),
    Format("a web page", "html htm", r"(?i)(<[?!][^>]*>\s*)*<(!doctype html|html|table)[\s>]"),
    Format("an XML document", "xml kml gpx xsd", r"<\?xml|<!DOCTYPE|<[\w:]+\s[^>]*xmlns"),
    Format("an RDF graph", "ttl nt n3 rdf owl", r"@prefix \w*: ", _AS_NETWORK),
    Format("a YAML file", "yaml yml", r"%YAML|---\n(- )?[\w-]+:\s"),
    Format("a file of settings (TOML or INI)", "toml ini cfg conf", r"\[+[\w. -]+\]+\n[\w.-]+ ?="),
    Format(
        "an SQL script",
        "sql",
        r"((--|/\*).*\n\s*)*(CREATE TABLE |INSERT INTO |DROP TABLE |PRAGMA |BEGIN;|SET \w+ ?=)",
    ),
    Format(
        "a program's source code",
        "py r m jl c h cpp hpp cs java js ts go rs rb pl php sh bat ps1 css do sas sps f90 lua",
        r"#!/|#include [<\"]|<\?php",
    ),
)
