- rule: Run key set
  match:
    - {log: sysmon, id: 13, TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Run\Tray',
      Details: 'C:\Program Files\Vendor\tray.exe'}
  innocent: {TargetObject: 'HKLM\SOFTWARE\Vendor\Path'}
- rule: Run key set to a script or a staged file
  match:
    - {log: sysmon, id: 13, TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Run\Updater',
      Details: 'C:\Users\Public\update.exe'}
  innocent: {Details: 'C:\Program Files\Vendor\tray.exe'}
- rule: Run key added from the command line
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\reg.exe',
      CommandLine: 'reg add HKCU\Software\Microsoft\Windows\CurrentVersion\Run /v Updater /d update.exe'}
  innocent: {Image: 'C:\Windows\System32\reg.exe',
    CommandLine: 'reg query HKCU\Software\Microsoft\Windows\CurrentVersion\Run'}
- rule: Winlogon shell or helper changed
  match:
    - {log: sysmon, id: 13, TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon\Shell',
      Details: 'explorer.exe, update.exe'}
  innocent: {Details: 'explorer.exe'}
- rule: Debugger set for an accessibility tool
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Image File Execution Options\sethc.exe\Debugger',
      Details: 'cmd.exe'}
  innocent: {TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Image File Execution Options\sethc.exe\MitigationOptions'}
- rule: Accessibility tool replaced or used as a back door
  match:
    - {log: sysmon, id: 1, ParentImage: 'C:\Windows\System32\winlogon.exe',
      Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd sethc.exe 211'}
  innocent: {ParentImage: 'C:\Windows\System32\winlogon.exe', Image: 'C:\Windows\System32\sethc.exe',
    CommandLine: 'sethc.exe 211'}
- rule: Program set to start with or after another program
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\SilentProcessExit\notepad.exe\MonitorProcess',
      Details: 'update.exe'}
  innocent: {TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\SilentProcessExit\notepad.exe\ReportingMode'}
- rule: Logon script set in a user's environment
  match:
    - {log: sysmon, id: 13, TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Environment\UserInitMprLogonScript',
      Details: 'a.bat'}
  innocent: {TargetObject: 'HKU\S-1-5-21-1-2-3-1104\Environment\Path'}
- rule: Rarely used autostart point set from the command line
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\reg.exe',
      CommandLine: 'reg add HKCU\Environment /v UserInitMprLogonScript /d a.bat'}
  innocent: {Image: 'C:\Windows\System32\reg.exe', CommandLine: 'reg add HKCU\Environment /v EDITOR /d notepad'}
- rule: Library registered to load into system processes
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Windows\AppInit_DLLs',
      Details: 'hook.dll', Image: 'C:\Windows\regedit.exe'}
  innocent: {Details: '(Empty)'}
- rule: COM class redirected to a script or a staged library
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKU\S-1-5-21-1-2-3-1104_Classes\CLSID\{0}\InprocServer32\(Default)',
      Details: 'C:\Users\Public\a.dll', Image: 'C:\Windows\regedit.exe'}
  innocent: {Details: 'C:\Program Files\Vendor\a.dll'}
- rule: Program or script placed in a Startup folder
  match:
    - {log: sysmon, id: 11,
      TargetFilename: 'C:\ProgramData\Microsoft\Windows\Start Menu\Programs\Startup\a.vbs',
      Image: 'C:\Windows\explorer.exe'}
  innocent: {TargetFilename: 'C:\ProgramData\Microsoft\Windows\Start Menu\Programs\Startup\Notes.lnk'}
- rule: PowerShell script set up persistence
  match:
    - {log: powershell, id: 4104,
      ScriptBlockText: 'Set-WmiInstance -Namespace root\subscription -Class CommandLineEventConsumer -Arguments $a'}
  innocent: {ScriptBlockText: 'Get-WmiObject -Namespace root\subscription -Class CommandLineEventConsumer'}
