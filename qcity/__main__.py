from qcity.launcher.cli import main

main()
