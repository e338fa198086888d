- rule: Directory secrets replicated by a user account
  match:
    - {log: security, id: 4662, SubjectUserName: 'helpdesk',
      Properties: '%%7688 {1131f6ad-9c07-11d1-f79f-00c04fc2dcd2}'}
  innocent: {SubjectUserName: 'DC02$'}
- rule: Domain's DPAPI backup key read
  match:
    - {log: security, id: 4662, ObjectType: 'SecretObject',
      ObjectName: 'Policy\Secrets\G$BCKUPKEY_PREFERRED', AccessMask: '0x2',
      SubjectUserSid: 'S-1-5-21-1-2-3-1104'}
  innocent: {SubjectUserSid: 'S-1-5-18'}
- rule: Password database or dump reached over a share
  match:
    - {log: security, id: 5145, ShareName: '\\*\ADMIN$', RelativeTargetName: 'SYSTEM32\qWeRtYuI.tmp'}
  innocent: {RelativeTargetName: 'System32\drivers\etc\hosts'}
- rule: Service ticket requested with weak encryption
  match:
    - {log: security, id: 4769, Status: '0x0', TicketEncryptionType: '0x17', ServiceName: 'svc-sql',
      TargetUserName: 'clerk@CORP.EXAMPLE'}
  innocent: {TicketEncryptionType: '0x12'}
- rule: Crackable tickets requested for several services
  match:
    - {log: security, id: 4769, repeat: 3, Status: '0x0', TicketEncryptionType: '0x17',
      ServiceName: 'svc-{n}', TargetUserName: 'clerk@CORP.EXAMPLE'}
  innocent: {ServiceName: 'svc-sql'}
- rule: Crackable ticket issued without pre-authentication
  match:
    - {log: security, id: 4768, Status: '0x0', PreAuthType: '0', TicketEncryptionType: '0x17',
      TargetUserName: 'svc-web'}
  innocent: {PreAuthType: '2'}
- rule: Account names guessed through Kerberos
  match:
    - {log: security, id: 4768, repeat: 10, Status: '0x6', TargetUserName: 'user{n}', IpAddress: '10.1.1.5'}
  innocent: {TargetUserName: 'clerk'}
- rule: Sign of a forged Kerberos ticket
  match:
    - {log: security, id: 4769, Status: '0x0', TargetDomainName: 'corp.example',
      TargetUserName: 'Administrator@corp.example'}
  innocent: {TargetDomainName: 'CORP.EXAMPLE'}
- rule: Logon session made with other network credentials
  match:
    - {log: security, id: 4624, LogonType: '9', LogonProcessName: 'seclogo', TargetUserName: 'clerk'}
  innocent: {LogonType: '2'}
- rule: Computer's password reset amid failed Netlogon authentication
  match:
    - {log: system, id: 5805, provider: 'NETLOGON', Data: 'DC01'}
    - {log: security, id: 4742, SubjectUserSid: 'S-1-5-7', TargetUserName: 'DC01$',
      PasswordLastSet: '1/2/2024 10:00:00 AM'}
  innocent: {PasswordLastSet: '-'}
- rule: Computer given a domain controller's replication name
  match:
    - {log: security, id: 4742, SubjectUserSid: 'S-1-5-21-1-2-3-1104', SubjectUserName: 'helpdesk',
      ServicePrincipalNames: 'HOST/WS01 GC/ws01.corp.example/corp.example'}
  innocent: {ServicePrincipalNames: 'HOST/WS01'}
