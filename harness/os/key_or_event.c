#include "harness/os/key_or_event.h"

#include "harness/os/keyboard.h"

#include <signal.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

bool key_can_be_read(void)
{
    return tcgetpgrp(STDIN_FILENO) == getpgrp();
}

int key_or_event(int fd)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGQUIT, SIGHUP, SIGTSTP};
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        sigaddset(&held, numbers[i]);
    pthread_sigmask(SIG_BLOCK, &held, &before);
    int signals = signalfd(-1, &held, SFD_CLOEXEC);
    Cancel either = {.fd = epoll_create1(EPOLL_CLOEXEC)};
    struct epoll_event readable = {EPOLLIN};
    bool can_wait = epoll_ctl(either.fd, EPOLL_CTL_ADD, signals, &readable) == 0 &&
                    epoll_ctl(either.fd, EPOLL_CTL_ADD, fd, &readable) == 0;
    char key;
    int result = can_wait && keyboard_read_key(&either, &key)  ? (unsigned char)key
                 : can_wait && cancel_wait(NULL, either.fd, 0) ? KEY_NONE
                                                               : KEY_END;
    close(either.fd);
    close(signals);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
}
