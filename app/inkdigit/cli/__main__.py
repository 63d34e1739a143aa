from inkdigit.cli import main

main(prog_name="inkdigit")
