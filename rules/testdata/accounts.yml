- rule: User account created
  match:
    - {log: security, id: 4720, TargetUserName: 'helpdesk'}
  innocent: {id: 4726}
- rule: User account enabled
  match:
    - {log: security, id: 4722, TargetUserName: 'helpdesk'}
  innocent: {TargetUserName: 'WS01$'}
- rule: Guest account enabled
  match:
    - {log: security, id: 4722, TargetUserName: 'Gast', TargetSid: 'S-1-5-21-1-2-3-501'}
  innocent: {TargetSid: 'S-1-5-21-1-2-3-1501'}
- rule: User account named like a computer account
  match:
    - {log: security, id: 4720, TargetUserName: 'support$'}
  innocent: {TargetUserName: 'support'}
- rule: Computer account renamed to look like a user or a domain controller
  match:
    - {log: security, id: 4781, OldTargetUserName: 'WS01$', NewTargetUserName: 'DC01'}
  innocent: {NewTargetUserName: 'WS02$'}
- rule: Account created or enabled from the command line
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\net.exe', CommandLine: 'net user support /add'}
  innocent: {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net user support'}
- rule: Member added to an administrative group
  match:
    - {log: security, id: 4732, TargetSid: 'S-1-5-32-544', MemberSid: 'S-1-5-21-1-2-3-1104'}
  innocent: {TargetSid: 'S-1-5-32-545'}
- rule: User granted administrator rights to an account
  match:
    - {log: security, id: 4728, TargetSid: 'S-1-5-21-1-2-3-512', MemberSid: 'S-1-5-21-1-2-3-1104',
      SubjectUserSid: 'S-1-5-21-1-2-3-500'}
  innocent: {SubjectUserSid: 'S-1-5-18'}
- rule: Guest or anonymous account made an administrator
  match:
    - {log: security, id: 4732, TargetSid: 'S-1-5-32-544', MemberSid: 'S-1-5-21-1-2-3-501'}
  innocent: {TargetSid: 'S-1-5-32-546'}
- rule: Account added to an administrative group from the command line
  match:
    - {log: sysmon, id: 1, Image: 'C:\Windows\System32\net.exe',
      CommandLine: 'net localgroup administrators support /add'}
  innocent: {Image: 'C:\Windows\System32\net.exe', CommandLine: 'net localgroup administrators'}
- rule: Account hidden from the logon screen or written into the SAM
  match:
    - {log: sysmon, id: 13,
      TargetObject: 'HKLM\SOFTWARE\Microsoft\Windows NT\CurrentVersion\Winlogon\SpecialAccounts\UserList\support',
      Details: 'DWORD (0x00000000)'}
  innocent: {Details: 'DWORD (0x00000001)'}
- rule: Account's Kerberos or password protection weakened
  match:
    - {log: security, id: 4738, TargetUserName: 'svc-web', UserAccountControl: '%%2096'}
  innocent: {UserAccountControl: '%%2048'}
- rule: SID history added to an account
  match:
    - {log: security, id: 4738, TargetUserName: 'helpdesk', SidHistory: '%{S-1-5-21-1-2-3-512}'}
  innocent: {SidHistory: '-'}
- rule: Directory permissions or delegation changed
  match:
    - {log: security, id: 5136, OperationType: '%%14674', AttributeLDAPDisplayName: 'nTSecurityDescriptor',
      ObjectDN: 'CN=AdminSDHolder,CN=System,DC=corp', SubjectUserName: 'helpdesk'}
  innocent: {AttributeLDAPDisplayName: 'description'}
- rule: Directory restore password set
  match:
    - {log: security, id: 4794, SubjectUserSid: 'S-1-5-21-1-2-3-1104'}
  innocent: {SubjectUserSid: 'S-1-5-18'}
- rule: User granted a privilege that amounts to SYSTEM
  match:
    - {log: security, id: 4704, SubjectUserSid: 'S-1-5-21-1-2-3-1104', PrivilegeList: 'SeDebugPrivilege'}
  innocent: {PrivilegeList: 'SeTimeZonePrivilege'}
