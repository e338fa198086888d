- rule: Service wrote to a named pipe to hand over SYSTEM
  match:
    - {log: system, id: 7045, provider: 'Service Control Manager', ServiceName: 'abcdef',
      ImagePath: 'cmd.exe /c echo abcdef > \\.\pipe\abcdef'}
  innocent: {ImagePath: 'C:\Program Files\Vendor\agent.exe --listen \\.\pipe\agent'}
- rule: Service wrote to a named pipe to hand over SYSTEM (Security log)
  match:
    - {log: security, id: 4697, ServiceName: 'abcdef',
      ServiceFileName: 'cmd.exe /c echo abcdef > \\.\pipe\abcdef'}
  innocent: {ServiceFileName: 'C:\Program Files\Vendor\agent.exe --listen \\.\pipe\agent'}
- rule: Command wrote to a named pipe to hand over SYSTEM
  match:
    - {log: sysmon, id: 1, ParentImage: 'C:\Windows\System32\services.exe',
      Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c echo abcdef > \\.\pipe\abcdef'}
  innocent: {ParentImage: 'C:\Windows\System32\services.exe', Image: 'C:\Windows\System32\svchost.exe',
    CommandLine: 'svchost -k netsvcs'}
- rule: Registry key set that bypasses User Account Control
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKU\S-1-5-21-1-2-3-1104_Classes\ms-settings\shell\open\command\(Default)',
      Details: 'cmd.exe'}
  innocent: {TargetObject: 'HKU\S-1-5-21-1-2-3-1104_Classes\txtfile\shell\open\command\(Default)'}
- rule: Self-elevating Windows program started a shell
  match:
    - {log: sysmon, id: 1, ParentImage: 'C:\Windows\System32\fodhelper.exe',
      Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd'}
  innocent: {ParentImage: 'C:\Windows\System32\eventvwr.exe', Image: 'C:\Windows\System32\mmc.exe',
    CommandLine: 'mmc eventvwr.msc'}
- rule: User Account Control weakened
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Policies\System\EnableLUA',
      Details: 'DWORD (0x00000000)'}
  innocent: {Details: 'DWORD (0x00000001)'}
- rule: Shell became SYSTEM from a lesser account
  match:
    - {log: sysmon, id: 1, ParentImage: 'C:\Users\Public\tool.exe', Image: 'C:\Windows\System32\cmd.exe',
      CommandLine: 'cmd.exe', LogonId: '0x3e7'}
  innocent: {LogonId: '0x51a2c'}
- rule: Interactive shell or whoami run as SYSTEM
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\whoami.exe', CommandLine: 'whoami', LogonId: '0x3e7'}
  innocent: {LogonId: '0x51a2c'}
- rule: Named pipe of a privilege escalation tool
  match:
    - {log: sysmon, id: 17, PipeName: '\a1b2\pipe\spoolss'}
  innocent: {PipeName: '\spoolss'}
- rule: Known privilege escalation tool run
  match:
    - {log: sysmon, id: 1, Image: 'C:\Tools\PrintSpoofer64.exe',
      CommandLine: 'C:\Tools\PrintSpoofer64.exe -i -c cmd'}
  innocent: {Image: 'C:\Tools\PrintBrm.exe', CommandLine: 'C:\Tools\PrintBrm.exe -b'}
- rule: Library planted where a system service loads it
  match:
    - {log: sysmon, id: 11, TargetFilename: 'C:\Windows\System32\wlbsctrl.dll',
      Image: 'C:\Windows\System32\cmd.exe'}
  innocent: {TargetFilename: 'C:\Windows\System32\vendor.dll'}
