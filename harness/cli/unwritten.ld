PROVIDE(watch_run = 0);
PROVIDE(report_html = 0);
PROVIDE(update_test = 0);
PROVIDE(lint_test = 0);
PROVIDE(lint_failed_for_missing_command = 0);
