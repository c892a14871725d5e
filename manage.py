#!/usr/bin/env python
from hakem.cli import main

if __name__ == "__main__":
    main()
