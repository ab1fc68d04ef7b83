<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lantern-table-campaign">
    <comment>Lantern Table campaign</comment>
    <icon name="lantern-table"/>
    <glob pattern="*.campaign"/>
  </mime-type>
</mime-info>
