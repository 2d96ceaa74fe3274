from tsviz.cli import main

main()
