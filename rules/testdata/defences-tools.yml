- rule: Defender's protection switched off
  match:
    - {log: defender, id: 5001, ProductName: 'Microsoft Defender Antivirus'}
  innocent: {id: 5000}
- rule: Defender exclusion added
  match:
    - {log: defender, id: 5007,
      NewValue: 'HKLM\SOFTWARE\Microsoft\Windows Defender\Exclusions\Paths\C:\Temp = 0x0'}
  innocent: {NewValue: 'HKLM\SOFTWARE\Microsoft\Windows Defender\ServiceStartStates = 0x1'}
- rule: Command disabled or blinded a security tool
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe',
      CommandLine: 'powershell Set-MpPreference -DisableRealtimeMonitoring $true'}
  innocent: {Image: 'C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe',
    CommandLine: 'powershell Get-MpPreference'}
- rule: PowerShell script disabled a defence
  match:
    - {log: powershell, id: 4104, ScriptBlockText: 'Add-MpPreference -ExclusionPath C:\Temp'}
  innocent: {ScriptBlockText: 'Set-MpPreference -DisableRealtimeMonitoring $false'}
- rule: PowerShell script bypasses AMSI or script logging
  match:
    - {log: powershell, id: 4104, ScriptBlockText: '$t.GetField(''amsiInitFailed'',''NonPublic,Static'')'}
  innocent: {ScriptBlockText: '$t.GetField(''name'',''NonPublic,Static'')'}
- rule: Defender switched off in the registry
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKLM\SOFTWARE\Policies\Microsoft\Windows Defender\DisableAntiSpyware',
      Details: 'DWORD (0x00000001)', Image: 'C:\Windows\regedit.exe'}
  innocent: {Details: 'DWORD (0x00000000)'}
- rule: Command switched off the firewall
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\netsh.exe',
      CommandLine: 'netsh advfirewall set allprofiles state off'}
  innocent: {Image: 'C:\Windows\System32\netsh.exe', CommandLine: 'netsh advfirewall show allprofiles'}
- rule: Firewall profile switched off
  match:
    - {log: firewall, id: 2003, SettingType: '1', SettingValue: '00000000'}
  innocent: {SettingValue: '01000000'}
