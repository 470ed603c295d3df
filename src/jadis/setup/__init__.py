"""Install and uninstall."""
