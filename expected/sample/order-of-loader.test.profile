Function processing order:
main
pong
ping


Processing Function main
Line number for the first instruction in main: 4


Processing Function pong
Line number for the first instruction in pong: 3


Processing Function ping
Line number for the first instruction in ping: 2
