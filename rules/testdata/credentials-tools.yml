- rule: Known credential theft tool run
  match:
    - {log: sysmon, id: 1, Image: 'C:\Tools\a.exe',
      CommandLine: 'C:\Tools\a.exe privilege::debug sekurlsa::logonpasswords'}
  innocent: {Image: 'C:\Windows\System32\klist.exe', CommandLine: 'klist tickets'}
- rule: PowerShell script steals credentials
  match:
    - {log: powershell, id: 4104, ScriptBlockText: 'Invoke-Mimikatz -DumpCreds'}
  innocent: {ScriptBlockText: 'Get-Process lsass'}
- rule: Service of a credential theft tool
  match:
    - {log: system, id: 7045, ServiceName: 'mimidrv', ImagePath: 'C:\Tools\mimidrv.sys'}
  innocent: {ServiceName: 'vmci', ImagePath: 'System32\drivers\vmci.sys'}
- rule: Password database copied from the registry or a shadow copy
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\reg.exe',
      CommandLine: 'reg save HKLM\SAM C:\Temp\a.hiv'}
  innocent: {Image: 'C:\Windows\System32\reg.exe', CommandLine: 'reg save HKLM\SOFTWARE C:\Temp\a.hiv'}
- rule: Active Directory database copied
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\ntdsutil.exe',
      CommandLine: 'ntdsutil "ac i ntds" ifm "create full C:\Temp\a" q q'}
  innocent: {Image: 'C:\Windows\System32\ntdsutil.exe', CommandLine: 'ntdsutil "metadata cleanup"'}
- rule: Active Directory database written outside its folder
  match:
    - {log: application, id: 325, provider: 'ESENT', Data: 'NTDS 2 C:\Temp\a\Active Directory\ntds.dit'}
  innocent: {Data: 'NTDS 1 C:\Windows\NTDS\ntds.dit'}
- rule: Shadow copy created by hand
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\vssadmin.exe',
      CommandLine: 'vssadmin create shadow /for=C:'}
  innocent: {Image: 'C:\Windows\System32\vssadmin.exe', CommandLine: 'vssadmin list shadows'}
- rule: Stored passwords searched for or copied
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\findstr.exe',
      CommandLine: 'findstr /s /i cpassword \\corp\sysvol\*.xml'}
  innocent: {Image: 'C:\Windows\System32\findstr.exe', CommandLine: 'findstr /i error setup.log'}
- rule: Browser password store opened by another program
  match:
    - {log: security, id: 4663,
      ObjectName: 'C:\Users\clerk\AppData\Local\Google\Chrome\User Data\Default\Login Data',
      ProcessName: 'C:\Tools\a.exe'}
  innocent: {ProcessName: 'C:\Program Files\Google\Chrome\Application\chrome.exe'}
