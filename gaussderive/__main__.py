"""`python -m gaussderive` is the `gaussderive` command."""

from gaussderive.cli.main import main

if __name__ == "__main__":
    main()
