import sys

from unriddle.cli import main

sys.exit(main())
