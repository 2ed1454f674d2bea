from writegate.cli import main

main()
