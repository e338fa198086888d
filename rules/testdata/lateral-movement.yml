- rule: Remote execution service installed
  match:
    - {log: system, id: 7045, provider: 'Service Control Manager', ServiceName: 'PSEXESVC',
      ImagePath: '%SystemRoot%\PSEXESVC.exe'}
  innocent: {ServiceName: 'Agent', ImagePath: 'C:\Program Files\Vendor\agent.exe'}
- rule: Remote execution service installed (Security log)
  match:
    - {log: security, id: 4697, ServiceName: 'PSEXESVC', ServiceFileName: '%SystemRoot%\PSEXESVC.exe'}
  innocent: {ServiceName: 'Agent', ServiceFileName: 'C:\Program Files\Vendor\agent.exe'}
- rule: Command's output redirected to an administrative share
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\cmd.exe',
      CommandLine: 'cmd /Q /c whoami 1> \\127.0.0.1\ADMIN$\__1700000000.1 2>&1'}
  innocent: {Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c dir > \\files\public\list.txt'}
- rule: Command run by a remote caller
  match:
    - {log: sysmon, id: 1, ParentImage: 'C:\Windows\System32\wsmprovhost.exe',
      Image: 'C:\Windows\System32\whoami.exe', CommandLine: 'whoami'}
  innocent: {ParentImage: 'C:\Windows\System32\wsmprovhost.exe', Image: 'C:\Windows\System32\conhost.exe',
    CommandLine: 'conhost 0x4'}
- rule: Service manager started a shell
  match:
    - {log: sysmon, id: 1, ParentImage: 'C:\Windows\System32\services.exe',
      Image: 'C:\Windows\System32\cmd.exe', CommandLine: 'cmd /c a.bat'}
  innocent: {ParentImage: 'C:\Windows\System32\services.exe', Image: 'C:\Windows\System32\svchost.exe',
    CommandLine: 'svchost -k netsvcs'}
- rule: Command sent to another host
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\wbem\wmic.exe',
      CommandLine: 'wmic /node:10.1.1.5 process call create "cmd /c hostname"'}
  innocent: {Image: 'C:\Windows\System32\wbem\wmic.exe', CommandLine: 'wmic /node:10.1.1.5 os get caption'}
- rule: Remote PowerShell session opened
  match:
    - {log: powershell-classic, id: 400,
      Data: 'HostName=ServerRemoteHost HostApplication=C:\Windows\system32\wsmprovhost.exe -Embedding'}
  innocent: {Data: 'HostName=ConsoleHost HostApplication=powershell.exe'}
- rule: Program written to an administrative share
  match:
    - {log: security, id: 5145, ShareName: '\\*\ADMIN$', RelativeTargetName: 'a.exe',
      AccessList: '%%4416 %%4417'}
  innocent: {AccessList: '%%4416'}
- rule: Remote execution pipe or output file opened
  match:
    - {log: security, id: 5145, ShareName: '\\*\IPC$', RelativeTargetName: 'svc-WS01-1200-stdin'}
  innocent: {RelativeTargetName: 'srvsvc'}
- rule: Administrative share or remote control pipe used
  match:
    - {log: security, id: 5140, ShareName: '\\*\C$', SubjectUserName: 'helpdesk'}
  innocent: {ShareName: '\\*\SYSVOL'}
- rule: Command copied to or mapped an administrative share
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\net.exe',
      CommandLine: 'net use \\10.1.1.5\C$ /user:helpdesk'}
  innocent: {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net use Z: \\files\public'}
- rule: Command opened up Remote Desktop or took over a session
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\reg.exe',
      CommandLine: 'reg add "HKLM\SYSTEM\CurrentControlSet\Control\Terminal Server" /v fDenyTSConnections /d 0'}
  innocent: {Image: 'C:\Windows\System32\reg.exe',
    CommandLine: 'reg query "HKLM\SYSTEM\CurrentControlSet\Control\Terminal Server" /v fDenyTSConnections'}
- rule: Remote Desktop opened up in the registry
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKLM\System\CurrentControlSet\Control\Terminal Server\fDenyTSConnections',
      Details: 'DWORD (0x00000000)', Image: 'C:\Windows\regedit.exe'}
  innocent: {Details: 'DWORD (0x00000001)'}
- rule: Remote Desktop logon through a tunnel
  match:
    - {log: security, id: 4624, LogonType: '10', IpAddress: '127.0.0.1', TargetUserName: 'helpdesk'}
  innocent: {LogonType: '2'}
- rule: Local program forwarded a connection to Remote Desktop
  match:
    - {log: sysmon, id: 3, Image: 'C:\Tools\plink.exe', DestinationIp: '127.0.0.1', DestinationPort: '3389'}
  innocent: {DestinationIp: '10.1.1.5'}
