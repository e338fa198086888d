- rule: Backups or recovery removed
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\vssadmin.exe',
      CommandLine: 'vssadmin delete shadows /all /quiet'}
  innocent: {Image: 'C:\Windows\System32\vssadmin.exe', CommandLine: 'vssadmin list shadows'}
- rule: PowerShell script deleted shadow copies
  match:
    - {log: powershell, id: 4104,
      ScriptBlockText: 'Get-WmiObject Win32_ShadowCopy | ForEach-Object { $_.Delete() }'}
  innocent: {ScriptBlockText: 'Get-WmiObject Win32_ShadowCopy | Select-Object ID'}
- rule: Backup catalogue deleted
  match:
    - {log: application, id: 524, provider: 'Microsoft-Windows-Backup'}
  innocent: {provider: 'Application Error'}
- rule: Many services or processes stopped in a row
  match:
    - {log: sysmon, id: 1, repeat: 10, Image: 'C:\Windows\System32\net.exe',
      CommandLine: 'net stop service{n}'}
  innocent: {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net stop spooler'}
- rule: Ransom note written to many folders
  match:
    - {log: sysmon, id: 11, repeat: 10, Image: 'C:\Users\Public\a.exe',
      TargetFilename: 'C:\Finance\{n}\HOW_TO_DECRYPT.txt'}
  innocent: {TargetFilename: 'C:\Finance\{n}\README.txt'}
- rule: Many documents given a new extension
  match:
    - {log: sysmon, id: 11, repeat: 50, Image: 'C:\Users\Public\a.exe',
      TargetFilename: 'C:\Finance\report{n}.xlsx.locked'}
  innocent: {TargetFilename: 'C:\Finance\report{n}.xlsx.lnk'}
