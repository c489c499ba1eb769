<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tpc-project">
    <comment>tpc-gui project</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="tpc-gui"/>
    <glob pattern="*.tpc"/>
  </mime-type>
</mime-info>
