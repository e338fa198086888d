- rule: Service installed
  match:
    - {log: system, id: 7045, provider: 'Service Control Manager', ServiceName: 'Agent',
      ImagePath: 'C:\Program Files\Vendor\agent.exe'}
  innocent: {id: 7036}
- rule: Service installed (Security log)
  match:
    - {log: security, id: 4697, ServiceName: 'Agent', ServiceFileName: 'C:\Program Files\Vendor\agent.exe'}
  innocent: {id: 7036}
- rule: Service installed from a user-writable folder
  match:
    - {log: system, id: 7045, provider: 'Service Control Manager', ServiceName: 'Updater',
      ImagePath: 'C:\Users\Public\update.exe'}
  innocent: {ImagePath: 'C:\Users\responder\AppData\Local\Temp\imager.sys'}
- rule: Service installed from a user-writable folder (Security log)
  match:
    - {log: security, id: 4697, ServiceName: 'Updater', ServiceFileName: 'C:\Users\Public\update.exe'}
  innocent: {ServiceFileName: 'C:\Users\responder\AppData\Local\Temp\imager.sys'}
- rule: Service installed that runs a command or script
  match:
    - {log: system, id: 7045, provider: 'Service Control Manager', ServiceName: 'Updater',
      ImagePath: '%COMSPEC% /b /c start powershell -nop'}
  innocent: {ImagePath: 'C:\Windows\System32\svchost.exe -k netsvcs'}
- rule: Service installed that runs a command or script (Security log)
  match:
    - {log: security, id: 4697, ServiceName: 'Updater',
      ServiceFileName: '%COMSPEC% /b /c start powershell -nop'}
  innocent: {ServiceFileName: 'C:\Windows\System32\svchost.exe -k netsvcs'}
- rule: Unknown program in the Windows folder installed as a SYSTEM service
  match:
    - {log: system, id: 7045, provider: 'Service Control Manager', ServiceName: 'Updater',
      ImagePath: 'C:\Windows\System32\netupdate.exe', AccountName: 'LocalSystem'}
  innocent: {ImagePath: '%SystemRoot%\system32\dns.exe'}
- rule: Unknown program in the Windows folder installed as a SYSTEM service (Security log)
  match:
    - {log: security, id: 4697, ServiceName: 'Updater', ServiceFileName: 'C:\Windows\System32\netupdate.exe',
      ServiceAccount: 'LocalSystem', ServiceType: '0x10', ServiceStartType: '2'}
  innocent: {ServiceFileName: '%SystemRoot%\system32\dns.exe'}
- rule: Service pointed at a script or a writable folder from the command line
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\sc.exe',
      CommandLine: 'sc create Updater binpath= C:\Users\Public\update.exe'}
  innocent: {Image: 'C:\Windows\System32\sc.exe',
    CommandLine: 'sc create Agent binpath= "C:\Program Files\Vendor\agent.exe"'}
- rule: Service's program changed to a script or a writable folder
  match:
    - {log: sysmon, id: 13, TargetObject: 'HKLM\System\CurrentControlSet\Services\Spooler\ImagePath',
      Details: 'cmd.exe /c a.bat'}
  innocent: {Details: 'C:\Windows\System32\spoolsv.exe'}
- rule: Service's permissions changed to hide it or hand it over
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\sc.exe',
      CommandLine: 'sc sdset Updater D:(D;;DCLCWPDTSD;;;IU)'}
  innocent: {Image: 'C:\Windows\System32\sc.exe', CommandLine: 'sc sdshow Updater'}
