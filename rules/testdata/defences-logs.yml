- rule: Security log cleared
  match:
    - {log: security, id: 1102, provider: 'Microsoft-Windows-Eventlog', SubjectUserName: 'helpdesk',
      SubjectUserSid: 'S-1-5-21-1-2-3-1104'}
  innocent: {provider: 'AD FS Auditing'}
- rule: Security log cleared by SYSTEM
  match:
    - {log: security, id: 1102, provider: 'Microsoft-Windows-Eventlog', SubjectUserSid: 'S-1-5-18'}
  innocent: {id: 1100}
- rule: Event log cleared
  match:
    - {log: system, id: 104, provider: 'Microsoft-Windows-Eventlog', SubjectUserName: 'helpdesk'}
  innocent: {provider: 'Microsoft-Windows-Smartcard-Server'}
- rule: Command cleared or disabled an event log
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\wevtutil.exe', CommandLine: 'wevtutil cl Security'}
  innocent: {Image: 'C:\Windows\System32\wevtutil.exe',
    CommandLine: 'wevtutil epl Security C:\Triage\Security.evtx'}
- rule: Command switched off auditing or tracing
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\auditpol.exe', CommandLine: 'auditpol /clear /y'}
  innocent: {Image: 'C:\Windows\System32\auditpol.exe', CommandLine: 'auditpol /get /category:*'}
- rule: Auditing switched off by a user
  match:
    - {log: security, id: 4719, AuditPolicyChanges: '%%8448, %%8450', SubjectUserSid: 'S-1-5-21-1-2-3-1104'}
  innocent: {AuditPolicyChanges: '%%8449'}
- rule: Logging or script scanning switched off in the registry
  match:
    - {log: sysmon, id: 13, TargetObject: 'HKLM\System\CurrentControlSet\Services\EventLog\Start',
      Details: 'DWORD (0x00000004)'}
  innocent: {Details: 'DWORD (0x00000002)'}
- rule: Command removed traces of activity
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\fsutil.exe',
      CommandLine: 'fsutil usn deletejournal /d C:'}
  innocent: {Image: 'C:\Windows\System32\fsutil.exe', CommandLine: 'fsutil usn queryjournal C:'}
