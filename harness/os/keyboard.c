#include "harness/os/keyboard.h"

#include <termios.h>
#include <unistd.h>

enum { ESCAPE = 0x1B, SEQUENCE_MILLISECONDS = 25 };

bool keyboard_read_key(const Cancel *cancel, char *key)
{
    struct termios usual;
    if (tcgetattr(STDIN_FILENO, &usual) != 0)
        return false;
    struct termios direct = usual;
    direct.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    direct.c_cc[VMIN] = 1;
    direct.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &direct);
    bool has_key = cancel_wait(cancel, STDIN_FILENO, -1) && !cancel_is_raised(cancel) &&
                   read(STDIN_FILENO, key, 1) == 1 && (cc_t)*key != usual.c_cc[VEOF];
    /* The up arrow ends in an "A", which must not be taken for an answer. */
    for (char rest; has_key && *key == ESCAPE &&
                    cancel_wait(cancel, STDIN_FILENO, SEQUENCE_MILLISECONDS) &&
                    read(STDIN_FILENO, &rest, 1) == 1;)
        continue;
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    return has_key;
}
