// The least that any judge must do: start a program on each input, take its output and wait for it.
// Usage: floor JOBS CASES FOLDER PROGRAM [ARGUMENT]...
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static int run_case(const char *input, char **command) {
    int output[2], status;
    pid_t child;
    char buffer[4096];
    posix_spawn_file_actions_t actions;
    if (pipe2(output, O_CLOEXEC)) return 1;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output[1], 1);
    if (posix_spawn(&child, command[0], &actions, NULL, command, environ)) return 1;
    posix_spawn_file_actions_destroy(&actions);
    close(output[1]);
    waitpid(child, &status, 0);
    ssize_t length = read(output[0], buffer, sizeof buffer);
    close(output[0]);
    return status || length <= 0;
}

int main(int argc, char **argv) {
    if (argc < 5) return 2;
    int jobs = atoi(argv[1]), cases = atoi(argv[2]), failed = 0, status;
    for (int job = 0; job < jobs; job++) {
        if (fork()) continue;
        for (int number = job; number < cases; number += jobs) {
            char input[4096];
            snprintf(input, sizeof input, "%s/%d.in", argv[3], number);
            if (run_case(input, argv + 4)) return 1;
        }
        return 0;
    }
    while (wait(&status) > 0) failed |= status != 0;
    return failed;
}
