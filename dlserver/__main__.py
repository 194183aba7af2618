from dlserver.cli import main

raise SystemExit(main())
