"""``python -m seqmastery_sym``."""

from seqmastery_sym.cli import main

if __name__ == "__main__":
    main(prog_name="seqmastery")
