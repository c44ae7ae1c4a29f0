# What Gramps Web API needs beside its own Python packages. It pins PyGObject to 3.50, and fails at
# import when that is present without GTK 3.
channels: [conda-forge, nodefaults]
dependencies: [python 3.12.*, pip, pygobject 3.50.0.*, gtk3, pyicu, poppler]
