; Untested. After building the bundle, Inno Setup 6 makes an installer of it:
;   iscc packaging\bundle\windows.iss

[Setup]
AppName=Lantern Table
AppVerName=Lantern Table
DefaultDirName={autopf}\Lantern Table
PrivilegesRequired=lowest
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
DisableProgramGroupPage=yes
SourceDir=..\..
LicenseFile=LICENSE
OutputDir=dist
OutputBaseFilename=lantern-table-setup

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\lantern-table\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Lantern Table"; Filename: "{app}\lantern-table.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.campaign"; ValueType: string; ValueData: "LanternTable.Campaign"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\LanternTable.Campaign"; ValueType: string; ValueData: "Lantern Table campaign"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\LanternTable.Campaign\DefaultIcon"; ValueType: string; ValueData: "{app}\lantern-table.exe,0"
Root: HKA; Subkey: "Software\Classes\LanternTable.Campaign\shell\open\command"; ValueType: string; ValueData: """{app}\lantern-table.exe"" ""%1"""
